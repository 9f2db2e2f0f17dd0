"""Real vectors and matrices, which are both called arrays. `terms.py` has their signatures.

A dimension is a name in a sort, so what is proved holds at every size. Outside its domain an operation is 0.

- `inner` is the sum of the products of the entries, and `norm` its root: Euclid's norm, or Frobenius's.
  `p_norm` and `max_norm` also take the entries as one list.
- `any_norm` is some norm for each label and shape, of which nothing more is known. `dual_norm` is its dual, and
  `induced_norm` the most by which a matrix stretches a column in it. `operator_norm` is that for Euclid's.
- `loewner` says that its right side less its left is symmetric and positive semidefinite. `entries_le` is by entries.
- `entrywise` binds an array. Its entry at a place is its body at the array that has a 1 there, and else zeros.
  So the sum of the `x[i]` is `entrywise(T, Sum(inner(x[i], T)))`, and likewise for every other binder.
"""
