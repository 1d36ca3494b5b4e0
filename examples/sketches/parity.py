# The TerpreT problem: a ring of k bits, of which the first is given and each neighbouring XOR is
# observed. Propagation solves it at once; plain gradient descent gets stuck.
k = Hyper()

@Runtime([2, 2], 2)
def Xor(a, b): return a ^ b

first = Input(2)
x = Param(2)[k - 1]
y = Output(2)[k]

previous = first
for i in range(k - 1):
    y[i].set_to(Xor(previous, x[i]))
    previous = x[i]
y[k - 1].set_to(Xor(previous, first))

@Print()
def Program():
    print("x = ", end="")
    for i in range(k - 1):
        print(x[i], end="")
