"""The pages and endpoints by which an app gets a person's consent, and its tokens."""
