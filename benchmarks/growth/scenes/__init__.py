"""What a walk cannot reach by itself, since it takes a file, a drawing or an earlier step."""
