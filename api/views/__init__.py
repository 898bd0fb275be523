"""One module for each subject, with its serializers."""
