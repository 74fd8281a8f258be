title: Negation
position: 20
tables: {}
