"""People sign in through the fleet's own OpenID Connect provider."""
