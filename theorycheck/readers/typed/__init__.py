"""Claims as people type them, respelled in the plain language. What has two meanings is refused with both."""
