"""What is shown: the protocol, frames and lesions."""
