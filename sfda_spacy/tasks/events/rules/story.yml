# In a story, an event is something that really happens at one time. Regular verb forms need no entry.

# Words for a lasting state of mind or of things.
states: [
  able, admire, afford, allow, appear, be, became, become, believe, belong, care, concern, consider,
  consist, contain, continue, cost, depend, deserve, desire, dislike, doubt, dwell, dwelt, enjoy,
  exist, expect, fancy, fear, had, hang, has, hate, have, hope, hung, imagine, include, inhabit,
  intend, keep, kept, knew, know, known, lack, lain, last, lay, lie, like, live, love, lying,
  matter, mean, meant, mind, name, need, occupy, owe, own, possess, prefer, prove, regard, remain,
  represent, require, resemble, respect, seem, serve, suffer, suit, suppose, surround, tend, think,
  trust, understand, understood, use, want, wear, wish, wore, worn,
]

# Speech, movement, gesture and perception, as verbs or nouns.
actions: [
  add, announce, answer, approach, arise, arose, arrival, arrive, ascend, ask, awake, awoke, beckon,
  beg, bend, bent, blew, blow, blush, bow, broke, burst, came, catch, caught, chuckle, clap, clasp,
  climb, close, cough, crash, crawl, creep, crept, cross, cry, dart, dash, death, declare, demand,
  depart, departure, descend, die, discover, drag, drank, draw, drew, drive, drop, drove, echo,
  emerge, enter, examine, exclaim, explain, fall, fell, fled, flew, fling, flung, flush, follow,
  frown, gasp, gaze, gesture, glance, glare, grasp, grin, groan, growl, halt, hand, hasten, hear,
  heard, hesitate, howl, hurry, inquire, interrupt, jump, kick, kill, kiss, kneel, knelt, knock,
  laugh, laughter, lean, leap, leapt, lift, listen, lit, look, march, moan, mount, murmur, mutter,
  nod, notice, observe, open, pause, peep, peer, perceive, pick, plunge, point, pour, protest, pull,
  push, raise, ran, rang, reach, recognize, rejoin, remark, repeat, reply, respond, resume, retort,
  return, ride, roar, rode, roll, rose, rub, run, rush, said, sang, sank, saw, say, scream, seize,
  shake, shiver, shook, shot, shout, shriek, shrug, shudder, shut, sigh, slam, slip, smile, snap,
  snatch, sob, spoke, sprang, stagger, stare, start, step, stoop, stop, strode, stroll, struck,
  stumble, swept, swung, tap, tell, threw, throw, thrust, told, toss, touch, tremble, turn, utter,
  walk, watch, wave, went, wept, whisper, whistle, wipe, woke, yawn, yell,
]

# Nouns for something that happens.
happenings: [
  accident, astonishment, birth, breakfast, breath, conversation, dinner, discovery, excitement,
  explosion, fire, flash, funeral, glimpse, glow, impulse, journey, marriage, meeting, movement,
  noise, offer, promise, question, rain, reflection, request, sensation, shock, sight, sound,
  speech, storm, supper, surprise, tear, thunder, visit, wedding, wind,
]

# Words that make a sentence tell of what happens again and again.
habits: [
  accustomed, always, commonly, constantly, continually, daily, ever, every, frequently, generally,
  habit, habitually, invariably, never, occasionally, often, rarely, regularly, seldom, sometimes,
  usually, whenever, wherever, wont,
]

# Words that tie a sentence to one moment.
moments: [
  abruptly, again, evening, hastily, immediately, instant, instantly, moment, morning, presently,
  quickly, slowly, softly, sudden, suddenly, then,
]

# Text with many of these counts as a story.
persons: [he, her, herself, him, himself, his, i, me, my, myself, she, thee, thou, thy, you, your]
