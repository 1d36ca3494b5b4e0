# Which of three letters is read, and by how much is it shifted?
@Runtime([26, 26], 26)
def Shift(letter, amount): return (letter + amount) % 26

position = Param(3)
key = Param(26)
word = Input(26)[3]
code = Output(26)
with position as p:
    code.set_to(Shift(word[p], key))

@Print()
def Program():
    print(f"code = word[{position}] + {key}")
