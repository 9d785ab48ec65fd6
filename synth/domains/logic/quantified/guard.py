def guard(a): pass
