title: Events
position: 80
tables:
  default:
    title: TimeBank to other genres
    unseen: true
    command: python -m benchmarks.events CHECKPOINT ADAPT TEST --output RESULTS [--labels N]
    method: 'F1 over exact spans. That of `default` is the mean of three seeds, none more than 0.003 from it. The source is distilroberta-base, trained on TimeBank with the defaults of `sfda train events`. The recipe adapted on the other 55 LitBank texts and 18 case reports, without their labels. The built-in word lists and weights were developed with those labels, and not with the scored documents: in order of name, every second case report, and every fifth LitBank text from the third, up to twelve. Time and memory are those of two AMD EPYC cores. The runs lack the recipe''s check of whether the rules fit, and are otherwise alike.'
    credits: 'Labels: TimeBank, LitBank and E3C.'
    table:
    - [Target, Source model, '`rules-only`', Source and rules, '`default`', Its model alone, Minutes, GB]
    - ['LitBank: 12 texts, 1,029 events', '0.491', '0.532', '0.650', '0.682', '0.661', '1.8', '1.9']
    - ['E3C case reports: 18 documents, 992 events', '0.490', '0.740', '0.770', '0.780', '0.768', '1.0', '1.9']
    headline:
    - [Job and test data, Source model, Rules alone, sfda_spacy]
    - ['Events F1: TimeBank → LitBank', '0.491', '0.532', '0.682']
    - ['Events F1: TimeBank → E3C case reports', '0.490', '0.740', '0.780']
