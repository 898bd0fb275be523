"""Single sign-on, second factors, and inviting many people at once."""
