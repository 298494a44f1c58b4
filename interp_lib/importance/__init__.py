"""Which features matter, and which of them stand in for each other?"""
