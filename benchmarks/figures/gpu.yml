title: On a GPU
position: 150
tables: {}
