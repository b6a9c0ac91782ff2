"""An output of many files, which workers write on their own and a second run resumes."""
