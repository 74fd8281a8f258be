# Name this after sfda.nli.v1 to reason as the thesis does.
reasoner: q-reas
