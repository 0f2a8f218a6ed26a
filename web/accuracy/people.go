package accuracy

import (
	"fmt"
	"slices"
	"strconv"
	"time"
)

// Prisoner has a number that is next to his neighbours'.
type Prisoner struct {
	Number, Name string
	SubAccount   string
	family       []*Relative
}

// Relative pays in for prisoners, and is paid by them.
type Relative struct {
	Name, Account string
	registrations []Registration
}

// Registration makes a relative a prisoner's registered payer.
type Registration struct {
	event
	Prisoner *Prisoner
	Payer    *Relative
	at       time.Time
}

// SubAccountGrant gives a prisoner his sub-account.
type SubAccountGrant struct {
	event
	Prisoner *Prisoner
}

// The commoner characters come first.
var (
	surnames   = []rune("王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许邓韩冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔向常")
	menNames   = []rune("伟强军勇杰涛明超建国华文志刚平辉磊斌鹏飞海波俊峰林东龙成永金春德福生荣兴宇浩亮健鑫庆忠义新民立云松清光学兵红卫家天小晓洪祥贵宝富顺安康宁帅旭凯阳锋彬坤泽博毅恒瑞权胜利友才良根山江河长世正振继昌")
	womenNames = []rune("英芳秀兰桂丽娟敏静玉梅红霞萍艳燕玲凤珍华琴云莉芬娜婷雪慧淑春美小晓月花香翠菊莲素爱金惠")
)

// name draws from long-tailed lists, so that about one prisoner in ten has a namesake.
func (d dice) name(given []rune) string {
	common := func(letters []rune) string { return string(letters[d.IntN(1+d.IntN(len(letters)))]) }
	if d.chance(28) {
		return common(surnames) + common(given)
	}
	return common(surnames) + common(given) + string(pick(d, given...))
}

func (g *generator) admit() {
	g.byNumber, g.byName = map[string]*Prisoner{}, map[string][]*Prisoner{}
	for i := range Prisoners {
		p := &Prisoner{Number: strconv.Itoa(4401000001 + i), Name: g.name(menNames)}
		g.Prisoners, g.byNumber[p.Number], g.byName[p.Name] = append(g.Prisoners, p), p, append(g.byName[p.Name], p)
	}
	for _, p := range g.Prisoners {
		for range 1 + g.IntN(2) {
			relative := &Relative{Name: g.name(pick(g.dice, menNames, womenNames)), Account: "6217" + g.digits(15)}
			if g.chance(4) {
				relative.Name = pick(g.dice, g.Prisoners...).Name
			}
			p.family = append(p.family, relative)
		}
	}
	g.unpaid = slices.Clone(g.Prisoners)
	g.Shuffle(len(g.unpaid), func(i, j int) { g.unpaid[i], g.unpaid[j] = g.unpaid[j], g.unpaid[i] })
}

// meet settles who pays for a prisoner, when he is first paid for.
func (g *generator) meet(p *Prisoner) {
	if g.met[p] {
		return
	}
	g.met[p] = true
	if g.chance(2) { // one mother, two sons inside
		if other := pick(g.dice, g.Prisoners...); other != p {
			p.family = append(p.family, other.family[0])
		}
	}
	if g.chance(4) {
		p.SubAccount = fmt.Sprintf("88%s%06d", g.digits(6), len(g.met))
		g.tell(FirstDay, SubAccountGrant{Prisoner: p})
	}
	for _, relative := range p.family {
		if !g.chance(10) {
			continue
		}
		registration := Registration{Prisoner: p, Payer: relative, at: FirstDay}
		if g.chance(20) {
			registration.at = at(g.IntN(len(g.days)), 8)
		}
		relative.registrations = append(relative.registrations, registration)
		g.tell(registration.at, registration)
	}
}

// registeredFor returns those for whom a payer is registered by an instant.
func (r *Relative) registeredFor(by time.Time) (prisoners []*Prisoner) {
	if r == nil {
		return nil
	}
	for _, registration := range r.registrations {
		if !registration.at.After(by) {
			prisoners = append(prisoners, registration.Prisoner)
		}
	}
	return prisoners
}
