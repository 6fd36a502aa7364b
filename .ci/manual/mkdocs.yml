# mkdocs serve -f .ci/manual/mkdocs.yml
site_name: lenet-zoo
docs_dir: ../../docs
site_dir: ../../dist/manual
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
theme:
  name: mkdocs
  highlightjs: false  # It would load from another site.
hooks:
  - hooks.py
