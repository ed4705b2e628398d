package demo

type board struct{ slug, readers, name, description string }

const membersBoard = "neighbours"

var boards = []board{
	{"general", "EVERYONE", "General", "News, questions and whatever else is going on in the neighbourhood."},
	{"garden", "EVERYONE", "Garden", "The allotments, balcony pots and everything that eats them."},
	{"kitchen", "EVERYONE", "부엌", "오늘 해 먹은 것, 내일 해 먹을 것."},
	{membersBoard, "MEMBERS", "이웃끼리 · Neighbours", "Keys, holidays and other things that only members can read."},
	{"walks", "EVERYONE", "산책 · Walks", "걷기 좋은 길을 나눕니다. Good routes on foot."},
}

type person struct {
	handle, name, bio, follows string
	moderates                  bool
}

var people = []person{
	{handle: Moderator, name: "Fern", bio: "Plot 14. I look after the shed key and this site.", follows: "compost 감나무 wren", moderates: true},
	{handle: "감나무", name: "감나무집", bio: "마당에 감나무 한 그루. 가을마다 나눠 드립니다.", follows: "보리차 fern 느린걸음"},
	{handle: "compost", name: "Compost Corner", bio: "Ask me about worms.", follows: "fern 감나무"},
	{handle: "보리차", name: "보리차", bio: "자취 8년 차. 냄비 하나로 되는 요리만 합니다.", follows: "감나무 crumb 새벽별"},
	{handle: "wren", name: "Wren", bio: "Up early, usually with binoculars. Learning Korean, slowly.", follows: "느린걸음 fern 새벽별"},
	{handle: "느린걸음", name: "느린 걸음", bio: "강아지 콩이와 하루 두 번 걷습니다.", follows: "wren 감나무 보리차"},
	{handle: "crumb", name: "Crumb", bio: "Bakes on Saturdays, apologises on Sundays.", follows: "보리차 fern compost"},
	{handle: "새벽별", name: "새벽별", bio: "야간 근무. 남들 잘 때 글 씁니다.", follows: "보리차 wren"},
	{handle: "spoke", name: "Spoke", bio: "I fix bicycles, and now and then other things.", follows: "fern wren crumb"},
	{handle: Handle, name: "Demo", bio: "This one is yours to play with.", follows: "fern 감나무 보리차 wren 느린걸음 crumb"},
}
