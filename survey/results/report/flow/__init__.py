"""The flow diagram of participants."""
