title: Events
position: 80
tables:
  default:
    title: TimeBank to other genres
    unseen: true
    command: python -m benchmarks.events CHECKPOINT ADAPT TEST --output RESULTS --seeds 0
    method: 'F1 over exact spans, at one seed. The source is distilroberta-base, trained on TimeBank with the defaults of `sfda train events`. The recipe adapted on the other 55 LitBank texts and 18 case reports, without their labels. The built-in word lists and weights were developed with those labels, and not with the scored documents: in order of name, every second case report, and every fifth LitBank text from the third, up to twelve. Time and memory are those of two AMD EPYC cores.'
    credits: 'Labels: TimeBank, LitBank and E3C.'
    table:
    - [Target, Source model, '`rules-only`', Source and rules, '`default`', Its model alone, Minutes, GB]
    - ['LitBank: 12 texts, 1,029 events', '0.491', '0.516', '0.654', '0.694', '0.674', '1.1', '1.9']
    - ['E3C case reports: 18 documents, 992 events', '0.486', '0.740', '0.769', '0.779', '0.767', '0.6', '1.8']
    headline:
    - [Job and test data, Source model, Rules alone, sfda_spacy]
    - ['Events F1: TimeBank → LitBank', '0.491', '0.516', '0.694']
    - ['Events F1: TimeBank → E3C case reports', '0.486', '0.740', '0.779']
