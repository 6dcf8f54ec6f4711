"""The works that the methods paragraph may cite, by their citation in the text."""

REFERENCES = {
    "Andersen, 1970": (
        "Andersen, E. B. (1970). Asymptotic properties of conditional maximum-likelihood estimators. "
        "Journal of the Royal Statistical Society, Series B, 32(2), 283–301."
    ),
    "Andersen, 1973": (
        "Andersen, E. B. (1973). A goodness of fit test for the Rasch model. Psychometrika, 38(1), 123–140."
    ),
    "Andrich, 1978": (
        "Andrich, D. (1978). A rating formulation for ordered response categories. Psychometrika, 43(4), "
        "561–573."
    ),
    "Andrich & Luo, 2003": (
        "Andrich, D., & Luo, G. (2003). Conditional pairwise estimation in the Rasch model for ordered "
        "response categories using principal components. Journal of Applied Measurement, 4(3), 205–221."
    ),
    "Avery et al., 2003": (
        "Avery, L. M., Russell, D. J., Raina, P. S., Walter, S. D., & Rosenbaum, P. L. (2003). Rasch "
        "analysis of the Gross Motor Function Measure: Validating the assumptions of the Rasch model to "
        "create an interval-level measure. Archives of Physical Medicine and Rehabilitation, 84, 697–705."
    ),
    "Birnbaum, 1968": (
        "Birnbaum, A. (1968). Some latent trait models and their use in inferring an examinee’s ability. In"
        " F. M. Lord & M. R. Novick (Eds.), Statistical theories of mental test scores. Reading, MA: "
        "Addison-Wesley."
    ),
    "Bock, 1972": (
        "Bock, R. D. (1972). Estimating item parameters and latent ability when responses are scored in two"
        " or more nominal categories. Psychometrika, 37, 29–51."
    ),
    "Bock & Aitkin, 1981": (
        "Bock, R. D., & Aitkin, M. (1981). Marginal maximum likelihood estimation of item parameters: "
        "Application of an EM algorithm. Psychometrika, 46(4), 443–459."
    ),
    "Bock & Mislevy, 1982": (
        "Bock, R. D., & Mislevy, R. J. (1982). Adaptive EAP estimation of ability in a microcomputer "
        "environment. Applied Psychological Measurement, 6(4), 431–444."
    ),
    "Christensen et al., 2017": (
        "Christensen, K. B., Makransky, G., & Horton, M. (2017). Critical values for Yen’s Q3: "
        "Identification of local dependence in the Rasch model using residual correlations. Applied "
        "Psychological Measurement, 41(3), 178–194."
    ),
    "Linacre, 1989": ("Linacre, J. M. (1989). Many-facet Rasch measurement. Chicago: MESA Press."),
    "Mantel & Haenszel, 1959": (
        "Mantel, N., & Haenszel, W. (1959). Statistical aspects of the analysis of data from retrospective "
        "studies of disease. Journal of the National Cancer Institute, 22(4), 719–748."
    ),
    "Masters, 1982": (
        "Masters, G. N. (1982). A Rasch model for partial credit scoring. Psychometrika, 47(2), 149–174."
    ),
    "Muraki, 1992": (
        "Muraki, E. (1992). A generalized partial credit model: Application of an EM algorithm. Applied "
        "Psychological Measurement, 16(2), 159–176."
    ),
    "Myford & Wolfe, 2004": (
        "Myford, C. M., & Wolfe, E. W. (2004). Detecting and measuring rater effects using many-facet Rasch"
        " measurement: Part II. In E. V. Smith & R. M. Smith (Eds.), Introduction to Rasch measurement. "
        "Maple Grove, MI: JAM Press."
    ),
    "Rasch, 1960": (
        "Rasch, G. (1960). Probabilistic models for some intelligence and attainment tests. Copenhagen: "
        "Danmarks Pædagogiske Institut."
    ),
    "Samejima, 1969": (
        "Samejima, F. (1969). Estimation of latent ability using a response pattern of graded scores. "
        "Psychometrika Monograph Supplement, No. 17."
    ),
    "Shrout & Fleiss, 1979": (
        "Shrout, P., & Fleiss, J. (1979). Intraclass correlations: Uses in assessing rater reliability. "
        "Psychological Bulletin, 86, 420–428."
    ),
    "Smith, 2002": (
        "Smith, E. V. (2002). Detecting and evaluating the impact of multidimensionality using item fit "
        "statistics and principal component analysis of residuals. Journal of Applied Measurement, 3(2), "
        "205–231."
    ),
    "Ueno, 2010": (
        "Ueno, M. (2010). An item response theory for peer assessment. In M. B. Rosson (Ed.), Advances in "
        "learning processes. IntechOpen. https://doi.org/10.5772/7928"
    ),
    "Warm, 1989": (
        "Warm, T. A. (1989). Weighted likelihood estimation of ability in item response theory. "
        "Psychometrika, 54, 427–450."
    ),
    "Wright & Masters, 1982": (
        "Wright, B. D., & Masters, G. N. (1982). Rating scale analysis. Chicago: MESA Press."
    ),
    "Wright & Panchapakesan, 1969": (
        "Wright, B. D., & Panchapakesan, N. (1969). A procedure for sample-free item analysis. Educational "
        "and Psychological Measurement, 29, 23–48."
    ),
    "Yen, 1984": (
        "Yen, W. M. (1984). Effects of local item dependence on the fit and equating performance of the "
        "three-parameter logistic model. Applied Psychological Measurement, 8(2), 125–145."
    ),
}
