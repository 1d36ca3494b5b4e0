% w(x, y, ball x, ball y, holding, size): fetch the ball, leave it in the corner, step aside.
pos(w(1,1,3,2,0,4),w(2,4,1,4,0,4)).
