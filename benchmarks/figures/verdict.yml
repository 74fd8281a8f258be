title: The verdict and audits
position: 110
tables: {}
