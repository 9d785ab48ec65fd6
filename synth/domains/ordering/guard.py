def guard(l):
    pass
