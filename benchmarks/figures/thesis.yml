title: The thesis's experiments
position: 125
tables: {}
