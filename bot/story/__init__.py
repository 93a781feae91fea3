"""The story: posts in character, and reading the journal back as recaps and transcripts."""
