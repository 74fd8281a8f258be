# For research papers in molecular biology. List it after "sfda.negation.v1".
version: 1

# Their corpora count an event that did not take place as negated.
negated_words:
  - independent|independently|dispensable|insensitive|incapable|defective|deficient
  - unstimulated|unmethylated|untransfected|untransformed|nontransformed|nontreated|uninduced

# NO is nitric oxide.
pseudo:
  - no synthase|synthesis|donor|donors|derived
