"""Reading the files that researchers supply: tables, images, folders and zips."""
