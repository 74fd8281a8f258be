# What the reasoners know about words. Give base forms: regular endings are removed.

function_words: [a, an, the, this, that, these, those, of, in, "on", at, to, for, from, by, with,
  as, into, onto, than, and, or, but, if, then, so, while, when, where, which, who, whom, whose,
  what, how, is, are, was, were, be, been, being, am, has, have, had, having, do, does, did, will,
  would, can, shall, it, its, he, she, they, we, you, i, him, her, his, them, their, our, your, my,
  me, us, there, here, s, t, ll, d, re, ve, also, just, only, very, each, every, per, all, both,
  some, any, other, others, another, more, such, about, around, over, under, up, down, out, "off",
  after, before, during, since, until, between, among, through, across, near, inside, including,
  now, still, already, ago, too, own, because, away, x, respectively, today, yesterday]

negations: ["no", not, never, none, neither, nor, without, cannot, nobody, nothing, deny, denies,
  denied, refused, failed, didn, doesn, don, isn, wasn, aren, weren, hasn, haven, hadn, couldn,
  wouldn]

# A premise with one of these may not assert what it says, or may say it of a relative.
hedges: [if, unless, whether, may, might, could, should, must, would, believe, think, hope, want,
  wish, plan, expect, predict, propose, doubt, suspect, possible, possibly, perhaps, allege, goal,
  target, aim, try, seek, consider, mother, father, sister, brother, family]

# Words that a hypothesis may add without claiming more.
fillers: [say, tell, report, according, official, authority, source, announce, patient,
  serum, plasma, level, value]

verbs: [make, take, give, get, go, come, buy, sell, spend, pay, cost, eat, drink, lose, find, hold,
  keep, leave, put, run, fly, sit, say, tell, see, win, need, use, want, kill, die, remain, weigh,
  contain, receive, earn, add, rise, fall, grow, cut, bring, build, fit, throw, send, write, read,
  show, hit, live, own, work, pick, collect, join, ride, drive, walk, reach, measure, stand, catch]

irregular: {made: make, took: take, taken: take, gave: give, given: give, got: get, went: go,
  gone: go, came: come, bought: buy, sold: sell, spent: spend, paid: pay, ate: eat, eaten: eat,
  drank: drink, lost: lose, found: find, held: hold, kept: keep, left: leave, ran: run, flew: fly,
  sat: sit, said: say, told: tell, saw: see, seen: see, won: win, rose: rise, risen: rise,
  fell: fall, fallen: fall, grew: grow, grown: grow, brought: bring, built: build, threw: throw,
  thrown: throw, sent: send, wrote: write, written: write, rode: ride, drove: drive, stole: steal,
  stolen: steal, broke: break, broken: break, caught: catch, thought: think, blew: blow, died: die,
  dying: die, used: use, shrank: shrink, men: man, women: woman, children: child, people: person,
  feet: foot, teeth: tooth, geese: goose, mice: mouse, shelves: shelf, knives: knife, lives: life,
  loaves: loaf, policemen: policeman, gunmen: gunman}

# Each word on the right stands for the one on the left. Initials (EF) need no entry.
synonyms:
  die: [dead, death, fatality, kill, perish]
  injure: [wound, hurt, injury]
  increase: [rise, grow, growth, jump, climb, surge, soar]
  decrease: [fall, drop, decline, dip, shrink, plunge]
  child: [kid]
  doctor: [physician]
  person: [individual]
  age: [old, aged]
  weight: [weigh, wt]
  height: [tall, ht]
  temperature: [temp]
  hemoglobin: [haemoglobin, hb, hgb]
  hba1c: [a1c]
  platelet: [plt]
  creatinine: [cr, creat]
  ef: [lvef]
  dose: [dosage]

# A count of the words on the right is a count of the word on the left.
kinds:
  person: [man, woman, child, boy, girl, adult, baby, teenager, teen, student, patient, doctor,
    nurse, soldier, officer, policeman, worker, employee, civilian, passenger,
    member, resident, citizen, victim,
    prisoner, journalist, sailor, pilot, driver, teacher, farmer, player, guest, customer, friend,
    participant, subject, volunteer, tourist, firefighter, refugee]
  child: [boy, girl, baby, infant, son, daughter]
  animal: [dog, cat, horse, cow, sheep, pig, bird, fish, mouse, rabbit, puppy, kitten]
  bird: [duck, goose, hen, chicken, swan, pigeon]
  fruit: [apple, pear, orange, peach, plum, banana, lemon, lime]
  vehicle: [car, truck, bus, van, motorcycle, bicycle]
  country: [nation]
  job: [position]
  pill: [tablet, capsule]

# What a verb does to its subject's stock.
gains: [buy, get, find, receive, pick, collect, earn, win, add, gain, join, arrive, catch, gather,
  admit, enroll, enrol]
losses: [lose, spend, eat, drink, use, sell, give, leave, pay, throw, remove, break, pop, donate,
  die, withdraw, discharge, exclude, away]

# A hypothesis with one of these states the outcome of a calculation.
remainders: [left, remain, remaining, remains, remained, now, still]
totals: [total, altogether, in all, combined, together, overall]
differences: [than, difference, need, needs, needed]
# Straight after a number: "3 more".
margins: [more, fewer, less, farther, further, longer, shorter, heavier, lighter, taller, older,
  younger]

# Where one of these stands, numbers may be multiplied or divided.
rate_words: [each, every, per, average, equally, evenly, equal, divided, split, share, shares,
  shared, among, apiece, times, twice]
