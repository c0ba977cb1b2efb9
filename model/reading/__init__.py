"""All reading of users' files of rows: tables, labelled lists and feeds."""
