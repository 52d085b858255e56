"""Sends the outbox, modelled on Standard Webhooks 1.0.0. Comments quote its headings."""
