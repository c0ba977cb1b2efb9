"""Mail, as MIME and as Outlook saves it."""
