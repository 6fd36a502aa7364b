"""From a page and a template to what each field holds. Start at `reader`.

1. `aligning` lays the page over the template's image, and `captions` checks that it is the same version.
2. `printing` tells the new writing from the form's own print.
3. `filling` gives that writing to the fields, and `reader` reads each.

`proposing` is for the template editor, and reads no filled page.
"""
