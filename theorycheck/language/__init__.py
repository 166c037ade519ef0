"""Terms, types and claims, with their readers and printers."""
