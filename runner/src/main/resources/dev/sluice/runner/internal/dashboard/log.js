// A job's output.
