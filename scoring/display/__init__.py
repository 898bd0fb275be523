"""Prepares responses and charts for pages."""
