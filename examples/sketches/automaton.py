# A finite automaton over the letters a and b, which starts in state 0. Short words are padded.
numStates = Hyper()
wordLength = Hyper()

LETTERS = ["a", "b"]
PADDING = 2

verdict = Param(["reject", "accept"])[numStates]
next_state = Param(numStates)[numStates, 2]

word = Input(3)[wordLength]
accepted = Output(2)

state = Var(numStates)[wordLength + 1]
state[0].set_to(0)
for t in range(wordLength):
    with word[t] as letter:
        if letter == PADDING:
            state[t + 1].set_to(state[t])
        else:
            with state[t] as s:
                state[t + 1].set_to(next_state[s, letter])
with state[wordLength] as s:
    accepted.set_to(verdict[s])

@Print()
def Program():
    for s in range(numStates):
        print(f"state {s}: {verdict[s]}", end="")
        for letter in range(2):
            print(f", {LETTERS[letter]} -> {next_state[s, letter]}", end="")
        print()
