"""From a page and a template to what each field holds."""
