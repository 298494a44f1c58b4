"""What does the model say when these columns take these values?"""
