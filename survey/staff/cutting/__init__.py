"""The page on which clips are cut and stills picked. It is for editors, since an original is not blanked."""
