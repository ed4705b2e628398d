package demo

import "time"

type article struct {
	age                    time.Duration
	board, by, title, body string
	likes                  int
	comments               []comment
}

type comment struct {
	by, body string
	replies  []comment
}

func say(by, body string, replies ...comment) comment { return comment{by, body, replies} }

func thread(comments ...comment) []comment { return comments }

// articles is oldest first, with time between them for their comments. Ten are under a day old, so that the
// hot list is full even just after midnight.
var articles = []article{
	{110 * time.Hour, "general", "fern", "Welcome to the yard · 마당에 오신 것을 환영합니다",
		"This is a demo, and **everyone here is made up**. Post, reply, like and follow as you please.\n\n이곳은 체험용 사이트이고, **등장하는 사람은 모두 가상의 인물**입니다. 마음껏 글을 쓰고 댓글을 달아 보세요.\n\n- Open an article in two windows to see likes and comments arrive.\n- The [playground](/playground) shows the API behind every page.",
		8, thread(say("감나무", "반갑습니다. 골목 게시판이 드디어 비를 안 맞겠네요."), say("spoke", "And nobody can take the drawing pins."))},
	{98 * time.Hour, "garden", "compost", "Your heap does not smell because it is compost",
		"It smells because it is wet. Three things cure nearly every heap:\n\n1. Add as much torn cardboard as you add peelings.\n2. Turn it when you remember to.\n3. Put a lid on it before it rains.\n\nMine went from swamp to forest floor in three weeks.",
		5, thread(say("crumb", "Do egg boxes count as cardboard?", say("compost", "They are the best kind. The worms move into the cups.")))},
	{80 * time.Hour, "kitchen", "보리차", "냄비 하나로 끝내는 들깨 수제비",
		"반죽은 밀가루 두 컵에 물 3/4컵, 소금 조금. **30분만 재워도** 훨씬 얇게 떼어집니다.\n\n멸치 육수에 감자를 먼저 넣고, 수제비가 떠오르면 들깻가루 3~4숟갈. 애호박은 맨 마지막에 넣어야 안 뭉개져요.",
		7, thread(say("새벽별", "퇴근하고 새벽 다섯 시에 해 먹었습니다. 후회는 없습니다.", say("보리차", "그 시간엔 뭘 먹어도 맛있죠 ㅎㅎ")), say("wren", "들깨 is perilla seed, yes? Where do you buy it?", say("감나무", "The mill behind the market grinds it fresh. 화요일은 쉽니다.")))},
	{73 * time.Hour, "walks", "wren", "", "Kingfisher under the second footbridge, 6:50 this morning. I saw it for about a second and have talked about it all day.\n\n![A kingfisher on a branch, drawn from memory](kingfisher)", 6, nil},
	{60 * time.Hour, "general", "spoke", "Repair table on Saturday, ten until one",
		"I will be outside the hall with the stand and the toolbox. Punctures, brakes and squeaks are free. Bring your own parts if you know that you need them.\n\nLamps and toasters at your own risk.",
		4, thread(say("느린걸음", "유모차 바퀴도 봐 주시나요?", say("spoke", "If it has wheels, bring it along.")))},
	{52 * time.Hour, "garden", "감나무", "감이 너무 많이 열렸습니다", "올해는 가지가 휠 정도네요. 대문 앞 상자에 내놓을 테니 편하게 가져가세요.\n\n떫은 감이라 **사과와 같이 봉지에 넣어** 나흘쯤 두셔야 합니다. 바로 드시고 저를 원망하지 마세요.\n\n![담장 앞에 감이 가득 열린 나무](persimmons)",
		9, thread(say("crumb", "Took four. Ate one at once. You did warn us."), say("보리차", "홍시 되면 얼려 두세요. 여름까지 갑니다."))},
	{44 * time.Hour, "walks", "느린걸음", "개천 따라 40분, 계단 없는 길", "도서관 뒤에서 내려가 두 번째 다리까지 갔다가 건너편으로 돌아옵니다.\n\n| 구간 | 걸리는 시간 | 쉴 곳 |\n|---|---|---|\n| 도서관 → 첫 다리 | 10분 | 벤치 둘 |\n| 첫 다리 → 둘째 다리 | 10분 | 정자, 식수대 |\n| 건너편으로 돌아오기 | 20분 | 없음 |\n\n전 구간이 평지라 유모차도 편합니다.",
		6, thread(say("wren", "둘째 다리에서 위를 보세요. 물총새 있어요!", say("느린걸음", "한국어 많이 느셨네요! 내일 콩이랑 찾아볼게요.")))},
	{37 * time.Hour, membersBoard, "compost", "Away next week: who can water the beans?", "Every other evening is plenty. The can is behind the water butt, and whatever ripens is yours.",
		2, thread(say("느린걸음", "산책길에 들를게요. 잘 다녀오세요!"))},
	{31 * time.Hour, "general", "새벽별", "", "새벽 네 시의 골목은 빵 굽는 냄새로 가득합니다. 누군지 몰라도 고맙습니다.", 5, thread(say("crumb", "Guilty. Knock next time, there is always a burnt one."))},
	{22 * time.Hour, "garden", "fern", "The shed has a new lock", "The old one finally rusted shut, with the spare key inside. Plot holders can get the new code from me.\n\nWhoever has had the good wheelbarrow since spring: no questions will be asked.",
		3, thread(say("compost", "I would like to say, for no reason, that it will be back tomorrow."))},
	{20 * time.Hour, "kitchen", "crumb", "I put 된장 in a loaf, and I am not sorry",
		"One tablespoon in place of the salt, for 500 g of flour. The crust goes darker and the whole thing tastes faintly of toasted cheese.\n\n> Take ten degrees off the oven, or it burns.\n\nI learned that second part the way you would expect.\n\n![A dark loaf on a board](loaf)",
		8, thread(say("보리차", "집된장은 더 짜니까 양을 조금 줄이세요.", say("crumb", "That explains loaf number two.")), say("감나무", "저희 집 3년 묵은 된장 한 숟갈 드릴까요?"))},
	{14 * time.Hour, "general", "wren", "Anyone for a language swap?", "Half an hour of Korean, half an hour of English, on a bench if it is dry. I can order food and name about forty birds, so there are gaps.",
		5, thread(say("새벽별", "저요! 아침 일곱 시도 괜찮으면요.", say("wren", "Seven is practically lunchtime. 좋아요!")))},
	{11 * time.Hour, "general", "보리차", "정류장 앞에서 초록색 장갑 한 짝 주웠어요", "손뜨개 같고 아이 것입니다. 잘 보이게 정류장 울타리에 걸어 뒀어요.", 2, thread(say("느린걸음", "저희 조카 거예요! 감사합니다."))},
	{8 * time.Hour, "garden", "compost", "", "Counted the worms in one forkful: 31. I have never been prouder of anything.", 4, nil},
	{6 * time.Hour, "general", "fern", "What should we do with the empty corner by the hall?",
		"The council says that we may use it for two years, as long as nothing needs foundations. It is about six metres by eight, and has sun until three.\n\nIdeas so far:\n\n- raised beds, for people on the allotment waiting list\n- a long table under a roof\n- a cupboard of tools to borrow\n\nWe decide at next week's meeting. **한국어로 적어 주셔도 됩니다.**",
		9, thread(
			say("감나무", "평상 하나 놓읍시다. 앉을 데가 있어야 사람이 모여요.",
				say("wren", "I looked up 평상: a low wooden deck that everyone sits on. That gets my vote.",
					say("spoke", "I could build one in a weekend from the old stage boards.", say("fern", "Noted, and now in writing.")))),
			say("compost", "Beds along the sunny wall would still leave room for that."),
			say("느린걸음", "강아지 물그릇 놓을 자리도 부탁드려요."))},
	{4 * time.Hour, "kitchen", "감나무", "김장 같이 하실 분 계신가요", "배추 40포기 절여 놓겠습니다. 고무장갑만 들고 오세요. 처음이신 분도 환영하고, 끝나면 수육 삶습니다.",
		7, thread(say("crumb", "I have never done it, but I can follow orders and bring bread."), say("보리차", "무채는 제가 맡을게요."))},
	{150 * time.Minute, "walks", "느린걸음", "", "콩이가 오늘 처음으로 징검다리를 혼자 건넜습니다. 돌아올 때는 안아 달라고 했습니다.\n\n![개천의 징검다리](stones)", 6, thread(say("새벽별", "용기는 편도였군요."))},
	{70 * time.Minute, "general", "spoke", "Free to a good home: one child's bicycle", "Sixteen-inch wheels, red, new brake pads. It has taught three children to ride and has at least two more in it.\n\n![A small red bicycle](bicycle)", 3, nil},
	{25 * time.Minute, "general", "crumb", "", "Six cinnamon buns on the wall outside number 12, still warm. Five, now.\n\n![Five buns on a tray, and a gap](buns)", 4, thread(say("wren", "Running."))},
}
