"""Migrations, backups and repairs."""
