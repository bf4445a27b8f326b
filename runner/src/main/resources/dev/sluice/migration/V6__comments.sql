-- As JSON, how far the comments on the card and on its pull request have been read. Null until the card is next seen.
ALTER TABLE ticket ADD COLUMN comments_read TEXT;
