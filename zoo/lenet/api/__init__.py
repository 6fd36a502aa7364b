"""The public calls that span packages."""
