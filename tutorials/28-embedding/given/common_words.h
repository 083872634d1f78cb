/* Some everyday English words, for when there is no dictionary. A space follows each. */
#ifndef COMMON_WORDS_H
#define COMMON_WORDS_H

static const char common_words[] =
    "able about above across action after again against air almost along always among angle "
    "animal another answer apple around asked autumn baby back badly baker banana basket battle "
    "beach bean beautiful because become before begin behind believe bell below better between "
    "bicycle bird bitter black blanket blue boat body bone book border bottle bottom branch "
    "brave bread bridge bright bring broken brother brown building butter button cabin called "
    "camel candle captain careful carried castle cattle centre certain chain chair chance "
    "change chapter cheese cherry chicken child circle city class clean clever climbing clock "
    "closed cloud coast cold collar colour coming common copper corner cotton country cousin "
    "cover cream crown curtain daily dancer danger dark daughter decide deep desert dinner "
    "direction distance doctor double dragon dream dress drink driver during dusty eager early "
    "earth easily eating edge eight either elbow empty ending engine enough equal evening every "
    "exact example explain fable family famous farmer father feather fellow fence field finger "
    "finish fire fishing flame floor flower follow forest forget fortune fountain fresh friend "
    "frozen fruit funny future garden gather gentle giant ginger given glass golden grain grass "
    "great green ground growing guess habit hammer handle happy harbour hardly harvest heart "
    "heavy helpful hidden history hollow honey hopeless horse house hundred hungry hunter idea "
    "important indeed inside instead invent iron island jacket jelly journey judge jumping "
    "jungle keeper kettle kindness king kitchen kitten knife knowledge ladder landed language "
    "later laughing lazy leader learning leather lemon lesson letter light lion listen little "
    "lively longer lovely lucky machine magic making market master matter meadow measure melon "
    "member metal middle million minute mirror mixture moment money monkey morning mother "
    "motion mountain mouse music narrow nation nature nearly needle never night noise north "
    "nothing notice number ocean offer often olive onion opened orange order other outside oven "
    "over painter paper parent party pattern pencil people pepper person picture pillow planet "
    "plant player pleasant pocket point potato powder present pretty prince promise purple "
    "puzzle quarter queen question quickly quiet rabbit rain rather reader reason remember "
    "return ribbon river road rocket rolling round rubber running saddle sailor salt sand "
    "school season second secret seven shadow shelter shining short shoulder silent silver "
    "simple singer sister sleeping slowly small smile snow soldier sound spider spoon spring "
    "square station stone story strange stream street string strong sudden sugar summer supper "
    "sweet table talking teacher tender thank thinking thirty thousand thread thunder ticket "
    "tiger timber tired together tomato tower travel treasure trouble tunnel turning twelve "
    "uncle under unhappy until upper useful valley velvet very village visitor voice waiting "
    "walked wander warmly water weather wheel whisper white window winter wisely without woman "
    "wonder wooden worker world writing yard year yellow young zebra zero ";

#endif
