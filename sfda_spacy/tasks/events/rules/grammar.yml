# Small words, which show where a phrase ends and whether a thing really happened.
# "n't" is read as "t", "'ll" as "ll" and "'d" as "d".

modals: [
  ca, can, cannot, could, couldn, d, ll, may, might, must, ought, shall, should, shouldn, will, wo,
  would, wouldn,
]
negators: [hardly, neither, never, no, nobody, none, nor, not, nothing, scarcely, t, without]
conditions: [if, lest, suppose, unless, whatever, whether, whoever]
infinitives: [to]
relatives: [that, where, which, who, whom, whose]
conjunctions: [and, or, so, than, till, until, yet]
# These, relatives and punctuation end the reach of a modal, negator, condition or habit.
clause_ends: [although, as, because, but, though, when, whereas, while]
be: [am, are, be, been, being, is, m, re, was, were]
have: [had, has, have, having, ve]
present: [am, are, do, does, has, have, is, m, re, ve]
determiners: [
  a, all, an, another, any, both, each, her, his, its, my, our, s, some, such, the, their, these,
  this, those, your,
]
pronouns: [he, i, it, she, there, they, we, you]
adverbs: [again, already, also, even, just, now, once, only, soon, still, then, thus, very]
prepositions: [
  about, above, across, after, against, along, among, around, at, before, behind, below, between,
  by, despite, due, during, except, for, from, in, into, like, near, of, on, over, per, secondary,
  since, through, throughout, toward, towards, under, upon, versus, via, with, within,
]

# Past forms that do not end in "ed".
past: [
  arose, ate, awoke, bade, became, began, begun, beheld, bent, blew, bore, born, bought, broke,
  broken, brought, built, burst, came, caught, chose, clung, crept, did, done, drank, drawn, drew,
  driven, drove, fallen, fell, felt, fled, flew, flung, forgot, fought, found, gave, given, gone,
  got, grew, grown, heard, held, hid, hung, kept, knelt, knew, known, laid, lay, leapt, led, left,
  lit, lost, made, meant, met, paid, put, ran, rang, read, rode, rose, said, sang, sank, sat, saw,
  seen, sent, set, shone, shook, shot, shown, shut, slept, sold, sought, spent, spoke, spoken,
  sprang, stole, stood, strode, struck, swept, swung, taken, taught, thought, threw, thrown, thrust,
  told, took, tore, understood, underwent, went, wept, woke, won, wore, written, wrote,
]
