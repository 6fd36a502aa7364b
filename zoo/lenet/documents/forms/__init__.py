"""Reads the fields of a filled form, given the form's template. Start at `reader`.

Once for each template, `template` loads it, `turning` finds which way up its image is, and `combs` finds
the fields that have a cell for each digit. Then, for each page:

1. `aligning` warps the page onto the template's image, with the help of `tiles` and `curl`.
2. `captions` checks that the page is the same version of the form.
3. `printing` separates the new writing from the form's print.
4. `filling` assigns the new writing to the fields, and `slips` helps it to notice numbers in the wrong ones.
5. `reader` reads each field.

The terms:

- The *form* is the template's image, and a *page* is the picture to be read. It may hold several *copies*.
- *Print* is what every copy has: captions, rules and boxes. *New writing* is what was filled in on one copy,
  whether by hand or by machine.
- A *piece* is one number or phrase with its box. It is *sure* if the finder is confident that it is writing.
- *Darkness* is how much darker a pixel is than the paper near it, from 0 to 255.

`proposing` suggests fields to the template editor, and has no part in these steps.
"""
