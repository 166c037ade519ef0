"""What reports, lessons and worksheets say, as pages of `render.document`."""
