title: Formats
position: 130
tables:
  size:
    title: Memory and size of files
    unseen: true
    command: python -m benchmarks.formats CORPORA
    method: The first 300 MTSamples notes, repeated for the DocBins, with each of ten common findings as a mention. Memory is the growth of the peak after `import spacy`, on Linux.
    credits: 'Notes: MTSamples.'
    table:
    - [Measure, MB, Compared with]
    - [Memory to read a DocBin of 600 notes, '18', 11 (spaCy's own reader)]
    - ['Memory to read a DocBin of 6,000 notes', '24', 79 (spaCy's own reader)]
    - [A --compact CSV file of 300 notes, '0.240', 3.49 (whole notes)]
