# A loop over a linked list: some lines before it, some in it and some after it. Lists are cells on a
# heap, each a value and a pointer; pointer 0 is the empty list, and cell i has address i + 1.
maxInt = Hyper()
numRegisters = Hyper()
listLength = Hyper()
prefixLength = Hyper()
bodyLength = Hyper()
suffixLength = Hyper()

numLines = prefixLength + bodyLength + suffixLength
numSteps = prefixLength + listLength * (bodyLength + 1) + suffixLength

# The last is: if the condition then left else right.
instruction = Param(["zero", "increment", "add", "equal", "greater", "head", "tail", "choose"])[numLines]
left = Param(numRegisters)[numLines]
right = Param(numRegisters)[numLines]
condition = Param(numRegisters)[numLines]
target = Param(numRegisters)[numLines]
looped = Param(numRegisters)
element = Param(numRegisters)
returned = Param(numRegisters)

heads = Input(maxInt)[listLength]
tails = Input(maxInt)[listLength]
arguments = Input(maxInt)[2]
answer = Output(maxInt)

@Runtime([], maxInt)
def Zero(): return 0
@Runtime([maxInt, maxInt], maxInt)
def Add(a, b): return (a + b) % maxInt
@Runtime([maxInt, maxInt], maxInt)
def Equal(a, b): return 1 if a == b else 0
@Runtime([maxInt, maxInt], maxInt)
def Greater(a, b): return 1 if a > b else 0
@Runtime([maxInt, maxInt, maxInt], maxInt)
def Choose(c, a, b): return a if c != 0 else b
@Runtime([numRegisters, numRegisters], 2)
def SameRegister(a, b): return a == b
@Runtime([maxInt], 2)
def IsEmpty(p): return p == 0

registers = Var(maxInt)[numSteps + 1, numRegisters]
operands = Var(maxInt)[numSteps, 3]
result = Var(maxInt)[numSteps]
is_target = Var(2)[numSteps, numRegisters]
cursor = Var(maxInt)[listLength + 1]
finished = Var(2)[listLength]

@Inline()
def Follow(field, pointer, out):
    with pointer as p:
        if p == 0 or p > listLength:
            out.set_to(0)
        else:
            out.set_to(field[p - 1])

@Inline()
def Read(t, register, out):
    with register as r:
        out.set_to(registers[t, r])

@Inline()
def Write(t, register):
    for r in range(numRegisters):
        is_target[t, r].set_to(SameRegister(register, r))
        if is_target[t, r] == 1:
            registers[t + 1, r].set_to(result[t])
        else:
            registers[t + 1, r].set_to(registers[t, r])

@Inline()
def Run(t, n):
    a = operands[t, 0]
    b = operands[t, 1]
    Read(t, left[n], a)
    Read(t, right[n], b)
    Read(t, condition[n], operands[t, 2])
    if instruction[n] == 0:
        result[t].set_to(Zero())
    elif instruction[n] == 1:
        result[t].set_to(Add(a, 1))
    elif instruction[n] == 2:
        result[t].set_to(Add(a, b))
    elif instruction[n] == 3:
        result[t].set_to(Equal(a, b))
    elif instruction[n] == 4:
        result[t].set_to(Greater(a, b))
    elif instruction[n] == 5:
        Follow(heads, a, result[t])
    elif instruction[n] == 6:
        Follow(tails, a, result[t])
    elif instruction[n] == 7:
        result[t].set_to(Choose(operands[t, 2], a, b))
    Write(t, target[n])

for r in range(numRegisters):
    registers[0, r].set_to(arguments[r] if r < 2 else 0)

for n in range(prefixLength):
    Run(n, n)

Read(prefixLength, looped, cursor[0])
for i in range(listLength):
    start = prefixLength + i * (bodyLength + 1)
    finished[i].set_to(IsEmpty(cursor[i]))
    Follow(tails, cursor[i], cursor[i + 1])
    if finished[i] == 1:
        for r in range(numRegisters):
            registers[start + bodyLength + 1, r].set_to(registers[start, r])
    else:
        Follow(heads, cursor[i], result[start])
        Write(start, element)
        for n in range(bodyLength):
            Run(start + 1 + n, prefixLength + n)

for n in range(suffixLength):
    Run(numSteps - suffixLength + n, prefixLength + bodyLength + n)

Read(numSteps, returned, answer)

@Print()
def Program():
    for n in range(numLines):
        op = instruction[n]
        if n == prefixLength:
            print(f"for r{element} in r{looped}:")
        print("    " if prefixLength <= n < prefixLength + bodyLength else "", end="")
        if op == 0:
            print(f"r{target[n]} = {op}")
        elif op in [1, 5, 6]:
            print(f"r{target[n]} = {op} r{left[n]}")
        elif op == 7:
            print(f"r{target[n]} = r{left[n]} if r{condition[n]} else r{right[n]}")
        else:
            print(f"r{target[n]} = {op} r{left[n]} r{right[n]}")
    print(f"return r{returned}")
