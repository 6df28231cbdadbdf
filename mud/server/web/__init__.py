"""The directory's part in the browser's page: the tokens that keep a browser logged in, and the front page."""
